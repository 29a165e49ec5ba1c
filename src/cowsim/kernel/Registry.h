#pragma once

#include "cowsim/kernel/Component.h"

#include <memory>
#include <string>

namespace cowsim {

using ModelFactory = std::unique_ptr<Component> (*)();

/// Called while libraries load; the registry never changes during a run.
bool registerModel(const char* name, ModelFactory factory);

/// The component that a NED @model property names, or null if no linked library has it.
std::unique_ptr<Component> createModel(const std::string& name);

} // namespace cowsim

/// Registers a Component subclass under its own name. Use it in the class's namespace.
#define COWSIM_MODEL(Class)                                                                                  \
    [[maybe_unused]] static const bool registered##Class = ::cowsim::registerModel(                          \
        #Class, []() -> std::unique_ptr<::cowsim::Component> { return std::make_unique<Class>(); })
