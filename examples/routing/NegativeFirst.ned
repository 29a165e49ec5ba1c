import cowsim.contract.Model;
import cowsim.routing.IRoutingAlgorithm;

//
// Balanced shortest paths that take their steps to lower switch numbers first.
//
simple NegativeFirst extends Model like IRoutingAlgorithm
{
    parameters:
        @model(NegativeFirst);
        @display("i=block/routing");
}
