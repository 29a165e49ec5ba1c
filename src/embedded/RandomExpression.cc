#include "embedded/RandomExpression.h"

#include "cowsim/kernel/InputError.h"
#include "cowsim/kernel/Words.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

namespace cowsim::embedded {

using Operands = std::array<double, 3>;

struct RandomExpression::Operation {
    std::string_view name;
    std::size_t operands;
    double (*apply)(const Operands& x, Random& stream); ///< NaN for operands that make no sense
};

namespace {

constexpr double senseless = std::numeric_limits<double>::quiet_NaN();
/// Of the steps in one draw, so that no expression can hang a run.
constexpr int mostSteps = 10'000;

double aboveZero(Random& stream)
{
    return 1 - stream.uniform();
}

/// Box and Muller's method.
double drawNormal(const Operands& x, Random& stream)
{
    const double radius = std::sqrt(-2 * std::log(aboveZero(stream)));
    return x[0] + x[1] * radius * std::cos(2 * M_PI * aboveZero(stream));
}

double drawTruncatedNormal(const Operands& x, Random& stream)
{
    for (int step = 0; step < mostSteps; ++step)
        if (const double value = drawNormal(x, stream); value >= 0)
            return value;
    return senseless;
}

double drawErlang(const Operands& x, Random& stream)
{
    if (x[0] < 1 || x[0] > mostSteps)
        return senseless;
    double product = 1;
    for (int phase = 0; phase < static_cast<int>(x[0]); ++phase)
        product *= aboveZero(stream);
    return -(x[1] / x[0]) * std::log(product);
}

double drawTriangular(const Operands& x, Random& stream)
{
    if (x[1] < x[0] || x[2] < x[1] || x[0] == x[2])
        return senseless;
    const double peak = (x[1] - x[0]) / (x[2] - x[0]);
    const double chance = stream.uniform();
    return x[0] + (x[2] - x[0]) *
                      (chance < peak ? std::sqrt(peak * chance) : 1 - std::sqrt((1 - peak) * (1 - chance)));
}

double drawWhole(double least, double count, Random& stream)
{
    return count >= 1 && count < 0x1p31 ? least + stream.below(static_cast<std::size_t>(count)) : senseless;
}

double drawBinomial(const Operands& x, Random& stream)
{
    if (x[0] > mostSteps)
        return senseless;
    double successes = 0;
    for (int trial = 0; trial < static_cast<int>(std::max(0.0, x[0])); ++trial)
        successes += stream.uniform() < x[1] ? 1 : 0;
    return successes;
}

double drawGeometric(const Operands& x, Random& stream)
{
    return x[0] > 0 && x[0] < 1 ? std::floor(1 / std::log(1 - x[0]) * std::log(aboveZero(stream)))
                                : senseless;
}

double drawWeibull(const Operands& x, Random& stream)
{
    return x[0] > 0 && x[1] > 0 ? x[0] * std::pow(stream.exponential(1), 1 / x[1]) : senseless;
}

double drawPareto(const Operands& x, Random& stream)
{
    return x[0] != 0 ? x[1] / std::pow(aboveZero(stream), 1 / x[0]) - x[2] : senseless;
}

using X = const Operands&;

constexpr std::array<RandomExpression::Operation, 25> operations{{
    {"?", 3, nullptr},
    {"+", 2, [](X x, Random&) { return x[0] + x[1]; }},
    {"-", 2, [](X x, Random&) { return x[0] - x[1]; }},
    {"*", 2, [](X x, Random&) { return x[0] * x[1]; }},
    {"/", 2, [](X x, Random&) { return x[0] / x[1]; }},
    {"^", 2, [](X x, Random&) { return std::pow(x[0], x[1]); }},
    {"<", 2, [](X x, Random&) { return x[0] < x[1] ? 1.0 : 0.0; }},
    {">", 2, [](X x, Random&) { return x[0] > x[1] ? 1.0 : 0.0; }},
    {"==", 2, [](X x, Random&) { return x[0] == x[1] ? 1.0 : 0.0; }},
    {"min", 2, [](X x, Random&) { return std::min(x[0], x[1]); }},
    {"max", 2, [](X x, Random&) { return std::max(x[0], x[1]); }},
    {"floor", 1, [](X x, Random&) { return std::floor(x[0]); }},
    {"uniform", 2,
     [](X x, Random& stream) { return x[0] <= x[1] ? x[0] + stream.uniform() * (x[1] - x[0]) : senseless; }},
    {"exponential", 1, [](X x, Random& stream) { return stream.exponential(x[0]); }},
    {"normal", 2, drawNormal},
    {"truncnormal", 2, drawTruncatedNormal},
    {"lognormal", 2, [](X x, Random& stream) { return std::exp(drawNormal(x, stream)); }},
    {"erlang_k", 2, drawErlang},
    {"triang", 3, drawTriangular},
    {"weibull", 2, drawWeibull},
    {"pareto_shifted", 3, drawPareto},
    {"intuniform", 2, [](X x, Random& stream) { return drawWhole(x[0], x[1] - x[0] + 1, stream); }},
    {"bernoulli", 1, [](X x, Random& stream) { return stream.uniform() < x[0] ? 1.0 : 0.0; }},
    {"binomial", 2, drawBinomial},
    {"geometric", 1, drawGeometric},
}};

} // namespace

RandomExpression::RandomExpression(const std::string& text, std::string itsOrigin)
    : origin(std::move(itsOrigin))
{
    std::size_t next = 0;
    root = parse(splitWords(text), next, 0);
}

RandomExpression::Node RandomExpression::parse(const std::vector<std::string_view>& words, std::size_t& next,
                                               int depth) const
{
    constexpr int deepest = 1000;
    if (next == words.size() || depth > deepest)
        throw InputError(origin, "the manifest has a broken random expression");
    const std::string word(words[next++]);
    Node node;
    for (const Operation& operation : operations)
        if (operation.name == word)
            node.operation = &operation;
    if (node.operation == nullptr)
        node.number = std::strtod(word.c_str(), nullptr);
    while (node.operation != nullptr && node.operands.size() < node.operation->operands)
        node.operands.push_back(parse(words, next, depth + 1));
    return node;
}

double RandomExpression::evaluate(const Node& node, Random& stream) const
{
    if (node.operation == nullptr)
        return node.number;
    if (node.operation->apply == nullptr)
        return evaluate(node.operands[evaluate(node.operands[0], stream) != 0 ? 1 : 2], stream);
    Operands values{};
    for (std::size_t place = 0; place < node.operands.size(); ++place)
        values[place] = evaluate(node.operands[place], stream);
    const double value = node.operation->apply(values, stream);
    if (std::isnan(value))
        throw InputError(origin, std::string(node.operation->name) + " has no value for the arguments given");
    return value;
}

} // namespace cowsim::embedded
