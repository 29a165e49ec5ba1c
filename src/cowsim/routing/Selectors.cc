#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/Detector.h"
#include "cowsim/routing/TableSelector.h"

namespace cowsim {

class FixedSelector : public TableSelector {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Prepare)
            table = useTable("table");
    }

private:
    const RouteTable& chooseTable(int /*destination*/, Flits /*payloadBytes*/) override { return *table; }

    const RouteTable* table = nullptr;
};

class LengthSelector : public TableSelector {
public:
    void initialize(Stage stage) override
    {
        if (stage != Stage::Prepare)
            return;
        longFrom = static_cast<Flits>(intParameter("longFrom", 0, largestPayload));
        shortTable = useTable("shortTable");
        longTable = useTable("longTable");
    }

    std::vector<TableShare> tablesUnderLoad(Flits payloadBytes) const override
    {
        return {{tableFor(payloadBytes), 1}};
    }

private:
    const RouteTable* tableFor(Flits payloadBytes) const
    {
        return payloadBytes < longFrom ? shortTable : longTable;
    }
    const RouteTable& chooseTable(int /*destination*/, Flits payloadBytes) override
    {
        return *tableFor(payloadBytes);
    }

    Flits longFrom = 0;
    const RouteTable* shortTable = nullptr;
    const RouteTable* longTable = nullptr;
};

class RandomSelector : public TableSelector {
public:
    void initialize(Stage stage) override
    {
        if (stage != Stage::Prepare)
            return;
        itbShare = doubleParameter("maxlo", 0, 100) / 100;
        plainTable = useTable("plainTable");
        itbTable = useTable("itbTable");
        restart();
    }

    void restart() override { random = randomStream("table"); }

    std::vector<TableShare> tablesUnderLoad(Flits /*payloadBytes*/) const override
    {
        return {{itbTable, itbShare}, {plainTable, 1 - itbShare}};
    }

private:
    const RouteTable& chooseTable(int /*destination*/, Flits /*payloadBytes*/) override
    {
        return random.uniform() < itbShare ? *itbTable : *plainTable;
    }

    double itbShare = 0;
    Random random;
    const RouteTable* plainTable = nullptr;
    const RouteTable* itbTable = nullptr;
};

class DetectorSelector : public TableSelector {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure) {
            detector = &find<Detector>("^.detector", "a contention detector");
        } else if (stage == Stage::Prepare) {
            quietTable = useTable("quietTable");
            congestedTable = useTable("congestedTable");
        }
    }

    bool observesInjection() const override { return true; }
    void packetSent(Cycles injectionDelay, Flits length) override
    {
        detector->packetSent(injectionDelay, length);
    }
    void restart() override { detector->restart(); }

    void refreshDisplay() override
    {
        const bool congested = detector->isCongested();
        context().displayModule("^.^", "tt", 0, congested ? "uses ITBs" : "");
        context().displayModule("^.^", "i", 1, congested ? "orange" : "");
        context().displayModule("^.^", "i", 2, congested ? "90" : "");
    }

private:
    const RouteTable& chooseTable(int /*destination*/, Flits /*payloadBytes*/) override
    {
        return detector->isCongested() ? *congestedTable : *quietTable;
    }

    Detector* detector = nullptr;
    const RouteTable* quietTable = nullptr;
    const RouteTable* congestedTable = nullptr;
};

COWSIM_MODEL(FixedSelector);
COWSIM_MODEL(LengthSelector);
COWSIM_MODEL(RandomSelector);
COWSIM_MODEL(DetectorSelector);

} // namespace cowsim
