#include "cowsim/apps/ranks/RankApp.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/net/HostDirectory.h"
#include "cowsim/net/Measured.h"

#include <algorithm>

namespace cowsim::ranks {

/// Places the ranks of the network's jobs on its hosts, starts them, and ends the run when all have ended.
class Launcher : public Component {
public:
    void initialize(Stage stage) override
    {
        if (stage != Stage::Start)
            return;
        for (ParallelJob* job : findAll<ParallelJob>()) {
            RunningJob& run = jobs.emplace_back();
            run.job = job;
            run.watcher = &context();
            run.number = static_cast<int>(jobs.size()) - 1;
        }
        inTurn = context().boolParameter("inTurn");
        findHosts();
        place();
        const std::int64_t only = intParameter("onlyJob", -1, static_cast<std::int64_t>(jobs.size()) - 1);
        for (RunningJob& run : jobs)
            if (only < 0 || only == run.number)
                waiting.push(&run);
        while (!waiting.empty() && (running.empty() || !inTurn))
            launchNext();
    }

    void observe(Cycles /*now*/) override
    {
        for (std::size_t place = 0; place < running.size();) {
            RunningJob& run = *running[place];
            if (run.activities > 0) {
                ++place;
                continue;
            }
            running.erase(running.begin() + static_cast<std::ptrdiff_t>(place));
            const std::string stuck =
                run.job->conclude([&](Handle message) { return run.messages[message].senderWaits; });
            if (!stuck.empty()) {
                const std::string which =
                    jobs.size() > 1 ? "\n  This is job " + std::to_string(run.number) + "." : "";
                context().endRun(Outcome::Deadlocked, stuck + which);
                return;
            }
            if (!waiting.empty())
                launchNext();
        }
        if (running.empty())
            context().endRun(Outcome::Done, "");
    }

    void finish() override
    {
        if (const std::string file = context().fileParameter("linkFile"); !file.empty())
            writeLinks(file);
    }

private:
    void findHosts()
    {
        const std::vector<int>& active = find<HostDirectory>("<root>", "a mapper").activeHosts();
        for (RankApp* app : findAll<RankApp>())
            if (std::binary_search(active.begin(), active.end(), app->host()) &&
                !apps.emplace(app->host(), app).second)
                throw InputError(app->context().path(),
                                 "is a second RankApp on its host; one runs all its ranks");
    }

    /// Each host as often as it takes a rank, for all jobs one after another.
    std::vector<int> hostsInOrder() const
    {
        const std::int64_t perHost = intParameter("ranksPerHost", 1, 4096);
        const std::string placement = context().stringParameter("placement");
        if (placement != "in-order" && placement != "random")
            refuse("placement", "must be in-order or random");
        std::vector<int> hosts;
        for (const auto& [host, app] : apps)
            hosts.push_back(host);
        if (placement == "random")
            randomStream("placement").shuffle(hosts);
        std::vector<int> seats;
        std::int64_t firstHost = 0;
        for (const RunningJob& run : jobs) {
            const int ranks = run.job->program().ranks();
            const std::int64_t endHost = firstHost + (ranks + perHost - 1) / perHost;
            if (endHost > static_cast<std::int64_t>(hosts.size()))
                refuse("ranksPerHost", "is " + std::to_string(perHost) + ", so the ranks need " +
                                           std::to_string(endHost) + " hosts, and the network has " +
                                           std::to_string(hosts.size()) + " for them");
            for (int rank = 0; rank < ranks; ++rank)
                seats.push_back(hosts[firstHost + rank / perHost]);
            firstHost = inTurn ? 0 : endHost;
        }
        return seats;
    }

    std::vector<int> hostsFromFile(const std::string& file) const
    {
        if (context().stringParameter("placement") != "in-order" ||
            context().intParameter("ranksPerHost") != 1)
            refuse("placementFile", "takes the place of placement and ranksPerHost");
        std::size_t ranks = 0;
        for (const RunningJob& run : jobs)
            ranks += run.job->program().ranks();
        std::vector<int> seats;
        LineReader reader(file, context().parameterOrigin("placementFile"));
        for (std::string line; reader.next(line);) {
            const std::string_view text = trim(withoutComment(line));
            if (text.empty())
                continue;
            const std::int64_t host = parseInteger(text).value_or(-1);
            if (host != static_cast<int>(host) || apps.count(static_cast<int>(host)) == 0)
                reader.refuse("'" + std::string(text.substr(0, 40)) +
                              "' is not a working host that runs ranks");
            seats.push_back(static_cast<int>(host));
        }
        if (seats.size() != ranks)
            reader.refuse("this places " + std::to_string(seats.size()) + " ranks, and there are " +
                          std::to_string(ranks));
        return seats;
    }

    void place()
    {
        const std::string file = context().fileParameter("placementFile");
        const std::vector<int> seats = file.empty() ? hostsInOrder() : hostsFromFile(file);
        auto next = seats.begin();
        std::map<int, int> cpusTaken;
        for (RunningJob& run : jobs) {
            const Program& program = run.job->program();
            const std::vector<int> hosts(next, next + program.ranks());
            next += program.ranks();
            if (inTurn)
                cpusTaken.clear();
            for (const int host : hosts) {
                RankApp* app = apps.at(host);
                if (!app->reaches(hosts.front()))
                    throw InputError(app->context().path(),
                                     "cannot reach host " + std::to_string(hosts.front()));
                run.seats.push_back({app, host, app->seat(cpusTaken[host], program.cpus(), jobs)});
                cpusTaken[host] += program.cpus();
            }
            run.job->placed(hosts);
        }
    }

    void launchNext()
    {
        RunningJob& run = *waiting.front();
        waiting.pop();
        running.push_back(&run);
        run.job->begin((context().now() + 1) * context().cycleLength());
        for (std::size_t rank = 0; rank < run.seats.size(); ++rank)
            run.seats[rank].app->launch(run, static_cast<int>(rank));
    }

    void writeLinks(const std::string& file) const
    {
        AtomicFile output(file);
        output.out() << "from,port,to,busy,stopped\n";
        const Cycles now = context().now();
        const auto share = [&](Cycles part) {
            return static_cast<double>(part) / static_cast<double>(now + 1);
        };
        for (const Component* node : context().componentsAt("<root>")) {
            const auto* measured = dynamic_cast<const Measured*>(node);
            for (int port = 0; measured != nullptr && port < node->context().portCount(); ++port) {
                const Component* peer = node->context().link(port).peer;
                const auto reading = peer != nullptr ? measured->readPort(port, now) : std::nullopt;
                if (reading && reading->sending > 0)
                    output.out() << node->context().path() << ',' << port << ',' << peer->context().path()
                                 << ',' << share(reading->sending) << ',' << share(reading->stopped) << '\n';
            }
        }
        output.commit();
    }

    bool inTurn = false;
    std::map<int, RankApp*> apps;
    std::vector<RunningJob> jobs;
    RingQueue<RunningJob*> waiting;
    std::vector<RunningJob*> running;
};

COWSIM_MODEL(Launcher);

} // namespace cowsim::ranks
