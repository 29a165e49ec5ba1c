#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/TableSelector.h"

namespace extension {

/// Spends ITBs only on far destinations, where up*/down* makes its longest detours.
class DistanceSelector : public cowsim::TableSelector {
public:
    void attach(cowsim::Mapper& itsMapper, int itsHost) override
    {
        TableSelector::attach(itsMapper, itsHost);
        network = &itsMapper;
        self = itsHost;
    }

    void initialize(cowsim::Stage stage) override
    {
        if (stage != cowsim::Stage::Prepare)
            return;
        farFrom = intParameter("farFrom", 0, 1000);
        nearTable = useTable("nearTable");
        farTable = useTable("farTable");
    }

private:
    const cowsim::RouteTable& chooseTable(int destination, cowsim::Flits /*payloadBytes*/) override
    {
        return network->distance(self, destination) < farFrom ? *nearTable : *farTable;
    }

    const cowsim::Mapper* network = nullptr;
    int self = 0;
    std::int64_t farFrom = 0;
    const cowsim::RouteTable* nearTable = nullptr;
    const cowsim::RouteTable* farTable = nullptr;
};

COWSIM_MODEL(DistanceSelector);

} // namespace extension
