#include "cowsim/routing/Grid.h"

#include <algorithm>
#include <cstdlib>
#include <set>

namespace cowsim {
namespace {

/// In a product, two cables of a switch lie in different dimensions just if they span a square without a
/// diagonal. That gives the axes through a corner, and a switch's place is the nearest one on an axis.
class GridFinder {
public:
    explicit GridFinder(const RoutingGraph& fabric) : neighbours(fabric.switchCount())
    {
        for (int id = 0; id < fabric.channelCount(); ++id)
            if (const Channel& link = fabric.channel(id);
                link.from != link.to && fabric.parallels(id).front() == id)
                neighbours[link.from].push_back(link.to);
        for (std::vector<int>& around : neighbours)
            std::sort(around.begin(), around.end());
        const auto fewer = [](const auto& a, const auto& b) { return a.size() < b.size(); };
        corner = static_cast<int>(std::min_element(neighbours.begin(), neighbours.end(), fewer) -
                                  neighbours.begin());
    }

    std::optional<Grid> find() const
    {
        Grid grid;
        std::size_t switches = 1;
        for (const std::vector<int>& first : firstSteps()) {
            Grid::Dimension dimension;
            std::vector<int> axis{corner, first.front()};
            if (first.size() > 1 && linked(first[0], first[1])) {
                dimension.shape = Grid::Shape::Complete;
                axis.insert(axis.end(), first.begin() + 1, first.end());
            } else {
                dimension.shape = first.size() > 1 ? Grid::Shape::Ring : Grid::Shape::Line;
                extend(axis);
            }
            if ((switches *= axis.size()) > neighbours.size())
                return std::nullopt;
            dimension.size = static_cast<int>(axis.size());
            dimension.places = nearestOn(axis);
            grid.dimensions.push_back(std::move(dimension));
        }
        return switches == neighbours.size() && matches(grid) ? std::optional(grid) : std::nullopt;
    }

private:
    bool linked(int a, int b) const
    {
        return std::binary_search(neighbours[a].begin(), neighbours[a].end(), b);
    }

    bool spanSquare(int at, int a, int b) const
    {
        return !linked(a, b) && std::any_of(neighbours[a].begin(), neighbours[a].end(),
                                            [&](int far) { return far != at && linked(far, b); });
    }

    /// The corner's neighbours, by dimension.
    std::vector<std::vector<int>> firstSteps() const
    {
        std::vector<std::vector<int>> steps;
        for (const int next : neighbours[corner]) {
            const auto same = std::find_if(steps.begin(), steps.end(), [&](const std::vector<int>& others) {
                return !spanSquare(corner, others.front(), next);
            });
            (same == steps.end() ? steps.emplace_back() : *same).push_back(next);
        }
        return steps;
    }

    void extend(std::vector<int>& axis) const
    {
        while (axis.size() <= neighbours.size()) {
            const int at = axis.back();
            const int before = axis[axis.size() - 2];
            const auto ahead = std::find_if(neighbours[at].begin(), neighbours[at].end(), [&](int next) {
                return next != before && !spanSquare(at, before, next);
            });
            if (ahead == neighbours[at].end() || *ahead == corner)
                return;
            axis.push_back(*ahead);
        }
    }

    std::vector<int> nearestOn(std::vector<int> reached) const
    {
        std::vector<int> places(neighbours.size(), -1);
        for (std::size_t place = 0; place < reached.size(); ++place)
            places[reached[place]] = static_cast<int>(place);
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const int far : neighbours[reached[next]]) {
                if (places[far] < 0) {
                    places[far] = places[reached[next]];
                    reached.push_back(far);
                }
            }
        }
        return places;
    }

    static bool areNeighbours(const Grid& grid, int a, int b)
    {
        int differences = 0;
        for (const auto& [shape, size, places] : grid.dimensions) {
            const int gap = std::abs(places[a] - places[b]);
            if (gap > 1 && shape != Grid::Shape::Complete && (shape == Grid::Shape::Line || gap != size - 1))
                return false;
            differences += gap > 0 ? 1 : 0;
        }
        return differences == 1;
    }

    bool matches(const Grid& grid) const
    {
        std::set<int> taken;
        for (int at = 0; at < static_cast<int>(neighbours.size()); ++at) {
            int number = 0;
            int expected = 0;
            for (const auto& [shape, size, places] : grid.dimensions) {
                number = number * size + places[at];
                const bool atEnd = shape == Grid::Shape::Line && (places[at] == 0 || places[at] == size - 1);
                expected += shape == Grid::Shape::Complete ? size - 1 : atEnd ? 1 : 2;
            }
            const std::vector<int>& around = neighbours[at];
            if (number < 0 || !taken.insert(number).second || static_cast<int>(around.size()) != expected ||
                !std::all_of(around.begin(), around.end(),
                             [&](int far) { return areNeighbours(grid, at, far); }))
                return false;
        }
        return true;
    }

    std::vector<std::vector<int>> neighbours;
    int corner = 0;
};

} // namespace

std::optional<Grid> Grid::recognise(const RoutingGraph& fabric)
{
    return GridFinder(fabric).find();
}

int Grid::dimensionOf(const Channel& link) const
{
    const auto differs = [&](const Dimension& along) {
        return along.places[link.from] != along.places[link.to];
    };
    return static_cast<int>(std::find_if(dimensions.begin(), dimensions.end(), differs) - dimensions.begin());
}

bool Grid::crossesDateline(const Channel& link) const
{
    const Dimension& along = dimensions[dimensionOf(link)];
    return along.shape == Shape::Ring && std::abs(along.places[link.from] - along.places[link.to]) > 1;
}

} // namespace cowsim
