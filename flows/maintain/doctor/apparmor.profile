# Installed by 'git dst sandbox install'. 'git dst sandbox remove' takes it out.
#
# It lets a program named git-dst use user namespaces, for its overlay mounts, and
# so too the programs that it starts, such as bubblewrap. It confines nothing.

abi <abi/4.0>,

profile git-dst /**/git-dst flags=(unconfined) {
  userns,
}
