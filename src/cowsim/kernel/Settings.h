#pragma once

#include "cowsim/kernel/Context.h"

#include <string>

namespace cowsim {

/// Whether an ini file or the command line gives a parameter its value, rather than NED.
inline bool isSetByUser(const Context& context, const char* parameter)
{
    return context.parameterOrigin(parameter).find(".ned:") == std::string::npos;
}

/// Warns of a parameter's value, with the file and line that set it.
inline void warnOf(Context& context, const char* parameter, const std::string& cause)
{
    const std::string origin = context.parameterOrigin(parameter);
    context.warn((origin.empty() ? "" : origin + ": ") + context.path() + '.' + parameter + ' ' + cause);
}

} // namespace cowsim
