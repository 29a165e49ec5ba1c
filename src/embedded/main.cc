#include "cowsim/topology/Topology.h"
#include "embedded/Simulation.h"

#include <cstdlib>
#include <ctime>
#include <iostream>
#include <map>
#include <set>

namespace {

using namespace cowsim;
using Options = std::map<std::string, std::string>;

enum ExitStatus : std::uint8_t { Done, Failed, BadInput, Deadlocked };

[[noreturn]] void refuseUsage()
{
    throw InputError("usage",
                     "cowsim-kernel run MANIFEST --scalars FILE [--vectors FILE] [--shuffle-ties SEED]\n"
                     "       cowsim-kernel wiring TOPOLOGY [--hosts-per-switch N]");
}

Options readOptions(const std::vector<std::string>& arguments, const std::set<std::string>& known)
{
    Options options;
    for (std::size_t place = 2; place < arguments.size(); place += 2) {
        if (known.count(arguments[place]) == 0 || place + 1 == arguments.size())
            refuseUsage();
        options[arguments[place]] = arguments[place + 1];
    }
    return options;
}

std::optional<int> countOption(const Options& options, const std::string& name)
{
    const auto given = options.find(name);
    if (given == options.end())
        return std::nullopt;
    const auto value = parseInteger(given->second);
    if (!value || *value < 0 || *value > std::numeric_limits<int>::max())
        throw InputError(name, "'" + given->second + "' is not a whole number from 0 to 2147483647");
    return static_cast<int>(*value);
}

double cpuSeconds()
{
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

ExitStatus run(const std::string& manifestFile, Options options)
{
    if (options["--scalars"].empty())
        refuseUsage();
    const embedded::Manifest manifest = embedded::readManifest(manifestFile);
    embedded::ResultWriter results(manifest, options["--scalars"], options["--vectors"]);
    const char* progressFile = std::getenv("COWSIM_PROGRESS_FILE");
    embedded::Simulation simulation(manifest, results,
                                    embedded::ProgressFile(progressFile != nullptr ? progressFile : ""));
    const double setup = cpuSeconds();
    const Outcome outcome = simulation.run(countOption(options, "--shuffle-ties"));
    results.commit();
    std::cout << "timing setup=" << setup << " simulate=" << cpuSeconds() - setup << '\n';
    if (!simulation.report().empty())
        std::cerr << simulation.report() << '\n';
    return outcome == Outcome::Deadlocked ? Deadlocked : Done;
}

ExitStatus printWiring(const std::string& topology, const Options& options)
{
    constexpr int paperHostsPerSwitch = 4;
    writeWiringJson(
        loadTopology(topology, countOption(options, "--hosts-per-switch").value_or(paperHostsPerSwitch)),
        std::cout);
    return Done;
}

} // namespace

int main(int count, char** words)
{
    try {
        const std::vector<std::string> arguments(words + 1, words + count);
        if (arguments.size() >= 2 && arguments[0] == "run")
            return run(arguments[1], readOptions(arguments, {"--scalars", "--vectors", "--shuffle-ties"}));
        if (arguments.size() >= 2 && arguments[0] == "wiring")
            return printWiring(arguments[1], readOptions(arguments, {"--hosts-per-switch"}));
        refuseUsage();
    } catch (const InputError& error) {
        std::cerr << error.what() << '\n';
        return BadInput;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return Failed;
    }
}
