#pragma once

#include "cowsim/net/PathSelector.h"
#include "cowsim/routing/RouteTable.h"

#include <vector>

namespace cowsim {

struct TableShare {
    const RouteTable* table;
    double share;
};

/// The base of selectors that choose among the mapper's route tables. A subclass calls useTable() in
/// Stage::Prepare, and implements chooseTable().
class TableSelector : public PathSelector {
public:
    void attach(HostDirectory& itsMapper, int itsHost) override
    {
        mapper = &itsMapper;
        host = itsHost;
    }

    void selectRoute(int destination, Flits payloadBytes, Route& route) final
    {
        chooseTable(destination, payloadBytes).current().lookUp(host, destination, route);
    }

    /// The tables that messages of this length take in a saturated network, for route listings and
    /// bounds. By default, the last one asked for.
    virtual std::vector<TableShare> tablesUnderLoad(Flits /*payloadBytes*/) const { return {{lastTable, 1}}; }

protected:
    /// The table that a string parameter names. The mapper proves all of them together.
    const RouteTable* useTable(const char* parameter);
    virtual const RouteTable& chooseTable(int destination, Flits payloadBytes) = 0;

private:
    HostDirectory* mapper = nullptr;
    int host = 0;
    const RouteTable* lastTable = nullptr;
};

} // namespace cowsim
