import cowsim.contract.IPathSelector;
import cowsim.contract.Model;

//
// Up*/down* to near hosts, and shortest paths with ITBs to far ones.
//
simple DistanceSelector extends Model like IPathSelector
{
    parameters:
        @model(DistanceSelector);
        @display("i=block/routing");
        int farFrom = default(3); // the fewest links between switches that count as far
        string nearTable = default("UD"); // a submodule of ~RouteTables
        string farTable = default("UD_ITB"); // likewise
}
