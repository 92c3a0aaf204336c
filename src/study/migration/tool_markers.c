#include "study/migration/tool_markers.h"

#include "base/memory.h"
#include "sql/fragments.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *up;
    const char *down;
    const char *no_transaction; /* a marker of its own, or else what follows `up` */
} Tool;

static const Tool TOOLS[] = {
    {"goose", "+ goose up", "+ goose down", "+ goose no transaction"},
    {"dbmate", "migrate :up", "migrate :down", "migrate :up transaction :false"},
    {"sql-migrate", "+ migrate up", "+ migrate down", "+ migrate up notransaction"},
};

static void read_comment(const char *comment, ToolMarkers *markers, bool *is_down)
{
    for (const Tool *tool = TOOLS; tool < TOOLS + LENGTH_OF(TOOLS); tool++) {
        const bool is_up = sql_after(comment, tool->up) != NULL;
        if (is_up || sql_after(comment, tool->down) != NULL) {
            markers->tool = tool->name;
            *is_down = !is_up;
        }
        markers->has_transaction &= sql_after(comment, tool->no_transaction) == NULL;
    }
}

ToolMarkers tool_markers_apply(char *text)
{
    ToolMarkers markers = {.has_transaction = true};
    Arena arena = {0};
    bool is_down = false;
    for (SqlPiece piece = sql_scan(text); piece.kind != PIECE_END; piece = sql_scan(piece.end)) {
        if (piece.kind == PIECE_SPACE && strncmp(piece.start, "--", 2) == 0) {
            read_comment(
                arena_substring(&arena, piece.start + 2, (size_t)(piece.end - piece.start) - 2),
                &markers, &is_down);
        }
        for (char *at = text + (piece.start - text); is_down && at < piece.end; at++) {
            *at = *at == '\n' ? '\n' : ' ';
        }
    }
    arena_free(&arena);
    markers.has_transaction &= markers.tool != NULL;
    return markers;
}
