// Every kernel's entry point: it unfolds the dispatch and calls `run`.

#ifdef STAGE_COMPUTE
layout(local_size_x = GROUP_SIZE) in;
#endif

// The extent of an indirect pass with `count` threads.
Launch launch_threads(uint count) {
    uint groups = (count + THREADS_PER_LAUNCHED_GROUP - 1) / THREADS_PER_LAUNCHED_GROUP;
    uint rows = max((groups + MAX_GROUPS_PER_AXIS - 1) / MAX_GROUPS_PER_AXIS, 1);
    uint ray_rows = max((count + MAX_RAYS_PER_ROW - 1) / MAX_RAYS_PER_ROW, 1);
    return Launch(uvec3((groups + rows - 1) / rows, rows, 1), count, uvec3((count + ray_rows - 1) / ray_rows, ray_rows, 1));
}

#if BY_GROUPS
void run(uint group, uint lane);
#else
void run(uint index);
#endif

void main() {
#ifdef STAGE_COMPUTE
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint index = group * GROUP_SIZE + gl_LocalInvocationID.x;
#else
    uint index = gl_LaunchIDEXT.y * gl_LaunchSizeEXT.x + gl_LaunchIDEXT.x;
#endif
#if BY_GROUPS
    if (group < pass_count) run(group, gl_LocalInvocationID.x);
#else
#if INDIRECT
    if (index >= pass_launches.at[pass_launch].count) return;
#endif
    if (index < pass_count) run(index);
#endif
}
