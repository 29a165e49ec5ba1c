#include "cowsim/kernel/Registry.h"

#include <map>

namespace cowsim {
namespace {

std::map<std::string, ModelFactory>& factories()
{
    static std::map<std::string, ModelFactory> byName;
    return byName;
}

} // namespace

bool registerModel(const char* name, ModelFactory factory)
{
    return factories().emplace(name, factory).second;
}

std::unique_ptr<Component> createModel(const std::string& name)
{
    const auto found = factories().find(name);
    return found == factories().end() ? nullptr : found->second();
}

} // namespace cowsim
