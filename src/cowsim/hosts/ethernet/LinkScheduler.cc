#include "cowsim/hosts/ethernet/LinkScheduler.h"

#include "cowsim/kernel/Registry.h"

namespace cowsim {

class RoundRobinScheduler : public LinkScheduler {
public:
    std::size_t choose(const std::vector<EthernetNic*>& links, std::size_t turn,
                       std::int64_t /*payloadBytes*/) override
    {
        return turn % links.size();
    }
};

COWSIM_MODEL(RoundRobinScheduler);

class DynamicScheduler : public LinkScheduler {
public:
    std::size_t choose(const std::vector<EthernetNic*>& links, std::size_t turn,
                       std::int64_t payloadBytes) override
    {
        std::size_t best = turn % links.size();
        for (std::size_t link = 0; link < links.size(); ++link)
            if (links[link]->timeToSend(payloadBytes) < links[best]->timeToSend(payloadBytes))
                best = link;
        return best;
    }
};

COWSIM_MODEL(DynamicScheduler);

} // namespace cowsim
