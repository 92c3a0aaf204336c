#include "import/log/groups.h"

#include "import/log/fields.h"

#include <math.h>

uint64_t logged_group_key(const LogEntry *entry)
{
    return slice_hash(slice_hash(slice_hash(1, entry->database), entry->role), entry->application);
}

static Slice copy_name(char kept[GROUP_NAME_BYTES], Slice name)
{
    const size_t length = name.length < GROUP_NAME_BYTES ? name.length : GROUP_NAME_BYTES - 1;
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)name.start[i];
        kept[i] = (char)(byte < ' ' ? ' ' : byte);
    }
    kept[slice_is(name, "[unknown]") ? 0 : length] = '\0';
    return slice_of(kept);
}

/* After its first words, an application's name may hold an address, a process or a user. */
static Slice application_of(Slice name)
{
    size_t length = 0;
    while (length < name.length &&
           (is_letter(name.start[length]) || strchr(" _-/.", name.start[length]) != NULL)) {
        length++;
    }
    while (length > 0 && !is_letter(name.start[length - 1])) {
        length--;
    }
    return (Slice){name.start, length};
}

static int32_t find_or_add(Groups *groups, const LogEntry *entry, int32_t limit)
{
    LoggedGroup group = {.first_s = INFINITY, .least_ms = INFINITY};
    group.key = logged_group_key(&(LogEntry){
        .database = copy_name(group.database, entry->database),
        .role = copy_name(group.role, entry->role),
        .application = copy_name(group.application, application_of(entry->application))});
    for (int32_t i = 0; i < groups->count; i++) {
        if (groups->items[i].key == group.key) {
            return i;
        }
    }
    if (groups->count >= limit) {
        return NO_GROUP;
    }
    groups->items[groups->count] = group;
    return groups->count++;
}

int32_t groups_find(Groups *groups, const LogEntry *entry)
{
    const int32_t named = find_or_add(groups, entry, MAX_NAMED_GROUPS);
    return named != NO_GROUP
               ? named
               : find_or_add(groups, &(LogEntry){.database = entry->database}, MAX_GROUPS);
}

static void count_in(Peak *peak, double window)
{
    if (window != peak->window) {
        peak->window = window;
        peak->count = 0;
    }
    peak->most = fmax(peak->most, ++peak->count);
}

void group_count_start(LoggedGroup *group, double logged_s)
{
    count_in(&group->second, floor(logged_s));
    count_in(&group->minute, floor(logged_s / 60));
}
