// Finds the part of each patch that the cameras' paths reach.

#include "methods/hierarchical/look.glsl"
#include "methods/hierarchical/reach.glsl"

void visit(Surface surface, uint) {
    Node member = patch_of(surface);
    uint slot = find_node(member);
    if (slot != NO_SLOT) extend_reach(slot, member, surface.position);
}
