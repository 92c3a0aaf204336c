#include "study/remedy.h"

Remedies remedies_propose(Arena *arena, const ScenarioFile *file, const Scenario *scenario,
                          const Result *result)
{
    Proposals proposals = {.arena = arena, .file = file, .scenario = scenario, .result = result};
    propose_server_remedies(&proposals);
    propose_storage_remedies(&proposals);
    propose_client_remedies(&proposals);
    propose_row_remedies(&proposals);
    propose_schema_remedies(&proposals);
    propose_patches(&proposals);
    return proposals.remedies;
}
