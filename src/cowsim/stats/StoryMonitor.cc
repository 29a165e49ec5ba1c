#include "cowsim/io/TextFile.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/stats/Monitor.h"

#include <algorithm>
#include <limits>
#include <tuple>

namespace cowsim {

/// Writes down what the network's parts tell of one packet.
class StoryMonitor : public Monitor, public StoryListener {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure) {
            subject = intParameter("packet", 0, std::numeric_limits<std::int64_t>::max());
            if (context().fileParameter("storyFile").empty())
                refuse("storyFile", "must name a file");
            for (Component* part : findAll<Component>())
                part->tellTo(*this);
        }
        Monitor::initialize(stage);
    }

    void hear(const Component& teller, std::int64_t packet, const std::string& text) override
    {
        if (packet == subject)
            lines.push_back({context().now(), placeOf(teller), text});
    }

    void finish() override
    {
        Monitor::finish();
        // A worm spans several nodes, and the order of what they do in one cycle means nothing.
        std::stable_sort(lines.begin(), lines.end(), [](const Line& left, const Line& right) {
            return std::tie(left.cycle, left.place) < std::tie(right.cycle, right.place);
        });
        AtomicFile file(context().fileParameter("storyFile"));
        for (const Line& line : lines)
            file.out() << line.cycle << '\t' << line.place << '\t' << line.text << '\n';
        file.commit();
    }

private:
    struct Line {
        Cycles cycle;
        std::string place;
        std::string text;
    };

    /// The switch or host, from a path such as "Cluster.host[3].nic".
    static std::string placeOf(const Component& teller)
    {
        const std::string path = teller.context().path();
        const std::size_t start = path.find('.') + 1;
        const std::size_t end = path.rfind('.');
        return path.substr(start, end < start ? std::string::npos : end - start);
    }

    std::int64_t subject = 0;
    std::vector<Line> lines;
};

COWSIM_MODEL(StoryMonitor);

} // namespace cowsim
