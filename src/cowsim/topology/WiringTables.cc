#include "cowsim/topology/Topology.h"

#include "cowsim/kernel/InputError.h"

#include <iomanip>
#include <limits>
#include <ostream>

namespace cowsim {
namespace {

using Field = std::variant<std::int64_t, double>;

template <class Row> struct Column {
    const char* name;
    std::variant<int Row::*, double Row::*> member;

    Field of(const Row& row) const
    {
        if (const auto* whole = std::get_if<int Row::*>(&member))
            return std::int64_t{row.**whole};
        return row.*std::get<double Row::*>(member);
    }
};

using Node = Topology::Node;
using Link = Topology::Link;
constexpr Column<Node> nodeColumns[] = {{"ports", &Node::ports}, {"x", &Node::x}, {"y", &Node::y}};
constexpr Column<Link> linkColumns[] = {{"a", &Link::a},
                                        {"aPort", &Link::aPort},
                                        {"b", &Link::b},
                                        {"bPort", &Link::bPort},
                                        {"metres", &Link::metres},
                                        {"cycles", &Link::cycles},
                                        {"nanoseconds", &Link::nanoseconds},
                                        {"gbps", &Link::gbps}};

/// Calls `use` with the rows and the columns of a table.
template <class Use> auto withTable(const Topology& wiring, const std::string& table, Use use)
{
    if (table == "switch")
        return use(wiring.switches, nodeColumns);
    if (table == "host")
        return use(wiring.hosts, nodeColumns);
    if (table == "link")
        return use(wiring.links, linkColumns);
    if (table == "hostLink")
        return use(wiring.hostLinks, linkColumns);
    throw InputError("", "no wiring table \"" + table + "\"; there are switch, host, link and hostLink");
}

template <class Row, class Write>
void writeColumn(std::ostream& out, const char* name, const std::vector<Row>& rows, Write write)
{
    out << '"' << name << "\":[";
    for (const Row& row : rows) {
        if (&row != rows.data())
            out << ',';
        write(row);
    }
    out << ']';
}

void writeJsonString(std::ostream& out, const std::string& text)
{
    constexpr const char* hexDigits = "0123456789abcdef";
    out << '"';
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < ' ' || letter == '"' || letter == '\\')
            out << "\\u00" << hexDigits[code / 16] << hexDigits[code % 16];
        else
            out << letter;
    }
    out << '"';
}

void writeNames(std::ostream& out, const std::vector<Node>& nodes)
{
    out << ',';
    writeColumn(out, "name", nodes, [&](const Node& node) { writeJsonString(out, node.name); });
}

void writeNames(std::ostream& out, const std::vector<Link>& links)
{
    out << ',';
    writeColumn(out, "rate", links, [&](const Link& link) { writeJsonString(out, link.rate); });
}

} // namespace

int wiringCount(const Topology& wiring, const std::string& table)
{
    return withTable(wiring, table,
                     [](const auto& rows, const auto& /*columns*/) { return static_cast<int>(rows.size()); });
}

Field wiringField(const Topology& wiring, const std::string& table, int row, const std::string& column)
{
    return withTable(wiring, table, [&](const auto& rows, const auto& columns) {
        if (row < 0 || row >= static_cast<int>(rows.size()))
            throw InputError("", "the wiring table \"" + table + "\" has no row " + std::to_string(row));
        for (const auto& candidate : columns)
            if (column == candidate.name)
                return candidate.of(rows[row]);
        throw InputError("", "the wiring table \"" + table + "\" has no column \"" + column + "\"");
    });
}

void writeWiringJson(const Topology& wiring, std::ostream& out)
{
    out << std::setprecision(std::numeric_limits<double>::max_digits10);
    char beforeTable = '{';
    for (const char* table : {"switch", "host", "link", "hostLink"}) {
        out << beforeTable << '"' << table << "\":";
        beforeTable = ',';
        withTable(wiring, table, [&](const auto& rows, const auto& columns) {
            char beforeColumn = '{';
            for (const auto& column : columns) {
                out << beforeColumn;
                beforeColumn = ',';
                writeColumn(out, column.name, rows, [&](const auto& row) {
                    std::visit([&](auto number) { out << number; }, column.of(row));
                });
            }
            writeNames(out, rows);
        });
        out << "}\n";
    }
    out << "}\n";
}

} // namespace cowsim
