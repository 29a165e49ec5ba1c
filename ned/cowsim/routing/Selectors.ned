package cowsim.routing;

import cowsim.contract.Model;

//
// Takes every route from one of the ~RouteTables.
//
simple FixedSelector extends Model
{
    parameters:
        @model(FixedSelector);
        @display("i=block/routing");
        string table; // a submodule of ~RouteTables
}

//
// Chooses between two of the ~RouteTables as its sibling `detector` says. The
// host turns orange while the detector is on.
//
simple DetectorSelector extends Model
{
    parameters:
        @model(DetectorSelector);
        @display("i=block/routing");
        string quietTable; // while the detector is off
        string congestedTable; // while it is on
}
