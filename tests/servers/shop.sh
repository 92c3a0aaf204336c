# shellcheck shell=bash
# What a scenario that was imported from shop.sql must hold.

# section_has FILE SECTION LINE...
section_has() {
    local section line
    section=$(awk -v header="[$2]" '/^\[/ { inside = $0 == header } inside' "$1")
    for line in "${@:3}"; do
        grep -qxF -- "$line" <<<"$section" || { echo "[$2] lacks $line: $section" && return 1; }
    done
}

# has_shop_tables FILE MAJOR_VERSION
has_shop_tables() {
    section_has "$1" "table measurements" "partition_by = inheritance" "key = taken" \
        "partitions = 6" "interval = 1 month" "start = 2024-01-01" "indexes = taken" || return
    [ "$2" -ge 10 ] || return 0
    section_has "$1" "table aufträge__neu" "relation = 'billing.\"Aufträge; neu\"'" "partitions = 4" \
        "first_key = 5000" "keys_per_partition = 1000" 'indexes = ("Nr", "größe")' \
        "extra_indexes = 1" "index_on = partitions" || return
    [ "$2" -ge 11 ] || return 0
    section_has "$1" "table events" "key = created_at" "partitions = 12" "interval = 1 day" \
        "default_partition = on" "primary_key = id, created_at" "indexes = customer_id" \
        "index_on = parent" "foreign_keys = 1" &&
        section_has "$1" "table sessions" "partition_by = list" "partitions = 3" \
            "subpartition_by = hash" "subpartition_key = token" "subpartitions = 4"
}
