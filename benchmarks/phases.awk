# Reads `perf script -F ip,sym`: one sample a paragraph, innermost frame first. A sample belongs to
# the phase of its innermost frame that names one. Prints the sample count, the share of samples
# whose stack named no phase, and each phase's share of the rest.
BEGIN {
    RS = ""
    FS = "\n"
    count = split("protocol parse plan lock execute statistics commit", phases, " ")
    entry["protocol"] = "PostgresMain|exec_simple_query|pq_getbyte|pq_getmessage|printtup|ReadyForQuery"
    entry["parse"] = "raw_parser|pg_parse_query|parse_analyze.*|pg_analyze_and_rewrite.*|pg_rewrite_query"
    entry["plan"] = "pg_plan_quer(y|ies)|(standard|subquery|query)_planner|(Get|Release)CachedPlan"
    entry["lock"] = "Lock(Acquire|Release|Reassign|Relation).*|UnlockRelation.*|ProcReleaseLocks"
    entry["execute"] = "Portal(Start|Run.*|Cleanup|Drop)|standard_Executor.*"
    entry["statistics"] = "pgstat_(report_stat|(assoc|init)_relation|prep_pending_entry)|AtEOXact_PgStat"
    entry["commit"] = "(Start|Commit)Transaction(Command.*)?"
}

function phase_of(symbol,    i) {
    if (!(symbol in known)) {
        known[symbol] = ""
        for (i = 1; i <= count; i++)
            if (symbol ~ "^(" entry[phases[i]] ")$")
                known[symbol] = phases[i]
    }
    return known[symbol]
}

{
    phase = ""
    for (frame = 1; frame <= NF && phase == ""; frame++) {
        split($frame, words, " ")
        sub(/\..*/, "", words[2]) # the compiler's .part, .isra and .cold
        phase = phase_of(words[2])
    }
    samples[phase]++
}

END {
    placed = NR - samples[""]
    if (placed < 500 || placed < 0.95 * NR) {
        printf "only %d of %d samples name a phase: has postgres its symbols?\n", placed, NR > "/dev/stderr"
        exit 1
    }
    printf "%d,%.3f", NR, samples[""] / NR
    for (i = 1; i <= count; i++)
        printf ",%.3f", samples[phases[i]] / placed
    printf "\n"
}
