#include "scenario/pgbench/builder.h"

#include "base/text.h"

#include <string.h>

Origin builder_origin(const Builder *builder)
{
    return (Origin){builder->script->origin.file, builder->line};
}

static void format_at_line(const Builder *builder, Error *note, const char *format,
                           va_list arguments) PRINTF_LIKE(3, 0);

static void format_at_line(const Builder *builder, Error *note, const char *format,
                           va_list arguments)
{
    Text text = {0};
    text_vprintf(&text, format, arguments);
    error_record(note, ERROR_INPUT, builder_origin(builder), "%s", text_string(&text));
    text_free(&text);
}

bool builder_fail(Builder *builder, const char *format, ...)
{
    if (!builder->has_failed) {
        va_list arguments;
        va_start(arguments, format);
        format_at_line(builder, builder->error, format, arguments);
        va_end(arguments);
        builder->has_failed = true;
    }
    return false;
}

void builder_warn(Builder *builder, const char *format, ...)
{
    ScriptContext *context = builder->context;
    if (context->warning_count > MAX_SCRIPT_WARNINGS) {
        return;
    }
    Error note = {0};
    va_list arguments;
    va_start(arguments, format);
    format_at_line(builder, &note, format, arguments);
    va_end(arguments);
    for (int32_t i = 0; i < context->warning_count; i++) {
        if (strcmp(context->warnings[i], note.message) == 0) {
            return;
        }
    }
    const char *warning = context->warning_count < MAX_SCRIPT_WARNINGS
                              ? arena_string(context->arena, note.message)
                              : "further warnings about the scripts are left out";
    *ARENA_PUSH(context->arena, context->warnings, context->warning_count) = warning;
}

int32_t builder_emit(Builder *builder, Instruction instruction)
{
    ScriptProgram *program = builder->program;
    instruction.line = builder->line;
    *ARENA_PUSH(builder->context->arena, program->instructions, program->instruction_count) =
        instruction;
    return program->instruction_count - 1;
}
