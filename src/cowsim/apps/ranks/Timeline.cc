#include "cowsim/apps/ranks/Timeline.h"

#include "cowsim/apps/collectives/Algorithm.h"

namespace cowsim::ranks {
namespace {

std::string microseconds(Picoseconds time)
{
    constexpr Picoseconds one = 1'000'000;
    return std::to_string(time / one) + "." + std::to_string(one + time % one).substr(1);
}

} // namespace

Timeline::Timeline(const std::string& file, int ranks, int itsCpus, std::int64_t mostEvents)
    : output(file), cpus(itsCpus), room(mostEvents), named(static_cast<std::size_t>(ranks) * cpus)
{
    output.out() << R"({"displayTimeUnit":"ns","traceEvents":[)" << '\n'
                 << R"({"ph":"M","name":"process_name","pid":1,"args":{"name":"ranks"}})";
}

std::ostream& Timeline::slice(const std::string& name, int rank, int cpu, Picoseconds start, Picoseconds end)
{
    const std::size_t track = static_cast<std::size_t>(rank) * cpus + cpu;
    std::ostream& out = output.out();
    // Perfetto takes thread 0 for the idle task, and thread 1 for the process itself.
    if (!named[track])
        out << ",\n"
            << R"({"ph":"M","name":"thread_name","pid":1,"tid":)" << track + 2 << R"(,"args":{"name":"rank )"
            << rank << (cpus > 1 ? " cpu " + std::to_string(cpu) : "") << "\"}}";
    named[track] = true;
    return out << ",\n"
               << R"({"ph":"X","name":")" << name << R"(","pid":1,"tid":)" << track + 2 << R"(,"ts":)"
               << microseconds(start) << R"(,"dur":)" << microseconds(end - start);
}

void Timeline::work(int rank, const Operation& operation, Picoseconds start, Picoseconds end)
{
    const bool enters = operation.kind == Operation::Kind::EnterCollective;
    if ((end == start && !enters) || --room < 0)
        return;
    std::string name = operation.kind == Operation::Kind::Reduce ? "reduce" : "compute";
    if (enters) {
        const collectives::Algorithm& algorithm = collectives::algorithms()[operation.address.tag];
        name = algorithm.collective + ":" + algorithm.name;
    }
    slice(name, rank, operation.cpu, start, end) << '}';
}

void Timeline::message(int source, const Operation& send, Picoseconds sent, Picoseconds received)
{
    if (--room < 0)
        return;
    const Address& to = send.address;
    const std::string details = R"(,"cat":"message","bind_id":)" + std::to_string(room + 1) +
                                R"(,"args":{"bytes":)" + std::to_string(send.amount) + R"(,"from":)" +
                                std::to_string(source) + R"(,"to":)" + std::to_string(to.peer) +
                                (to.inCollective() ? "" : R"(,"tag":)" + std::to_string(to.tag)) + "}";
    slice("send", source, send.cpu, sent, sent) << details << R"(,"flow_out":true})";
    slice("receive", to.peer, send.cpu, received, received) << details << R"(,"flow_in":true})";
}

void Timeline::commit()
{
    output.out() << "\n]}\n";
    output.commit();
}

} // namespace cowsim::ranks
