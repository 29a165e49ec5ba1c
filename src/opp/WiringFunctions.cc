// The NED functions with which cowsim.networks.Cluster wires itself.

#include "cowsim/kernel/InputError.h"
#include "cowsim/topology/Topology.h"
#include "opp/Attachment.h"
#include "opp/Parameters.h"

using namespace omnetpp;

namespace cowsim::opp {
namespace {

std::shared_ptr<Topology> readWiring(cModule& holder)
{
    const cPar& topology = holder.par("topology");
    const std::string text = topology.stdstringValue();
    try {
        return std::make_shared<Topology>(loadTopology(isGeneratorSpec(text) ? text : resolvedPath(topology),
                                                       holder.par("hostsPerSwitch")));
    } catch (const InputError& error) {
        throw InputError(topology.getSourceLocation(), error.what());
    }
}

const Topology& wiringAround(cComponent* context)
{
    cModule* holder = context != nullptr ? enclosingModuleWith(*context, "topology") : nullptr;
    if (holder == nullptr)
        throw cRuntimeError("No enclosing module has a 'topology' parameter");
    return *Attachment<Topology>::of(*holder, [holder] { return readWiring(*holder); });
}

cValue countRows(cComponent* context, cValue arguments[], int /*count*/)
{
    return intval_t{wiringCount(wiringAround(context), arguments[0].stdstringValue())};
}

cValue readField(cComponent* context, cValue arguments[], int /*count*/)
{
    const auto field =
        wiringField(wiringAround(context), arguments[0].stdstringValue(),
                    checked_int_cast<int>(arguments[1].intValue()), arguments[2].stdstringValue());
    return std::visit([](auto value) { return cValue(value); }, field);
}

} // namespace

Define_NED_Function2(countRows, "int wiringCount(string table)", "cowsim",
                     "The number of rows in a table of the enclosing network's topology: "
                     "switch, host, link or hostLink.");
Define_NED_Function2(readField, "any wiringField(string table, int row, string column)", "cowsim",
                     "One cell of a table of the enclosing network's topology.");

} // namespace cowsim::opp
