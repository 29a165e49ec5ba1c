#include "cowsim/kernel/Registry.h"
#include "cowsim/myrinet/Arbiter.h"

namespace cowsim {

class RoundRobinArbiter : public Arbiter {
public:
    void reset(int ports) override { firstInTurn.assign(ports, 0); }

    std::size_t grant(int output, const std::vector<int>& inputs) override
    {
        // Ports before the first in turn wrap round to the largest distances.
        const auto distance = [&](int input) { return static_cast<unsigned>(input - firstInTurn[output]); };
        std::size_t winner = 0;
        for (std::size_t place = 1; place < inputs.size(); ++place)
            if (distance(inputs[place]) < distance(inputs[winner]))
                winner = place;
        grantAlone(output, inputs[winner]);
        return winner;
    }

    void grantAlone(int output, int input) final { firstInTurn[output] = input + 1; }
    bool keepsOnlyLastWinner() const override { return true; }

private:
    std::vector<int> firstInTurn;
};

COWSIM_MODEL(RoundRobinArbiter);

} // namespace cowsim
