/* Every schema that commands have led to, as a tree of stages. A stage never changes, so an attempt
 * that fails simply stays where it was, and runs that repeat a command find it worked out. */
#ifndef PARTSIM_POSTGRES_EXECUTE_HISTORY_H
#define PARTSIM_POSTGRES_EXECUTE_HISTORY_H

#include "postgres/execute/action_work.h"
#include "schema/change/run.h"
#include "schema/partition_link.h"

typedef struct SchemaStage SchemaStage;
typedef struct StagedCommand StagedCommand;

/* What a command did to the partition that it named by a macro, which later macros go by. */
typedef struct {
    LinkKind kind; /* LINK_NONE for a DROP */
    PartitionMacro macro;
    QualifiedName parent; /* its name is NULL if there is nothing to remember */
    QualifiedName child;
    PartitionBound bound;
} PartitionMove;

typedef struct {
    QualifiedName table;
    RowMode mode;
    double count;
} HeldRows;

/* One maintenance statement as it runs at one stage, where it is worked out only once. */
struct StagedCommand {
    Statement statement;
    bool in_block;
    bool is_exact;
    SchemaStage *before;
    SchemaStage *after;
    const Error *refusal; /* NULL if the server takes it */
    const char *note;     /* what was assumed, so that it can run; or NULL */
    CommandEffect effect;
    const SchemaState *state; /* in which it ran, and which knows the names of its relations */
    Words applied;            /* the statements that lead from `before` to `after` */
    Words tried; /* with those that were refused on the way, which may use up relation numbers */
    PartitionMove move;
    bool shows_at_first_commit; /* as a concurrent detach does; others show at their last */
    const ActionTime *times;    /* by action; NULL until it is priced */
    double first_ns;            /* CPU time before the first action */
    double sleep_ns;
    const Scenario *query; /* a late query's, whose only script it is */
    HeldRows *rows;        /* that it changes or locks, with the statements behind it */
    int32_t row_set_count;
    StagedCommand *sibling;
};

struct SchemaStage {
    const StagedCommand *made_by; /* NULL for the scenario's own schema */
    const SchemaVersion *version; /* NULL until it is needed */
    int32_t relation_count;       /* of all that have existed so far */
    int32_t depth;
    StagedCommand *commands; /* that have run here */
};

/* A SchemaState only goes forward, so each branch needs one. */
typedef struct {
    SchemaState *state;
    const SchemaStage *stage; /* at which it stands; NULL if it has left the tree */
} StateAtStage;

typedef struct History {
    Arena arena;
    const Model *model; /* of the first stage */
    const CommandRules *rules;
    SchemaStage first;
    StateAtStage **states;
    int32_t state_count;
    Scenario **queries;
    int32_t query_count;
    /* Gives a late query its actions and times. That takes the executor, which calls this. */
    bool (*run_query)(struct History *history, StagedCommand *command, Error *error);
} History;

/* These three are NULL on failure. */
History *history_new(const Model *model, Error *error);
const SchemaVersion *history_version(History *history, SchemaStage *stage, Error *error);
StateAtStage *history_state_at(History *history, const SchemaStage *stage, Error *error);
void history_free(History *history);

#endif
