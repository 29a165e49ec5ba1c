package cowsim.contract;

//
// The base of every simple module that runs on both kernels. A subtype names
// its C++ class, a cowsim::Component, with @model.
//
// A model counts time in the `cycle` parameter of the nearest enclosing module
// that has one, or else in picoseconds. Its links, if any, are one inout gate
// vector named `port`, and their delays are rounded up to whole cycles.
//
simple Model
{
    parameters:
        @class(cowsim::opp::ModelModule);
}
