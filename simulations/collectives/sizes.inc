# One collective at each measured size in turn, a rank to a node: lines for a section of omnetpp.ini.
*.host[*].app[0].typename = "RankApp"
*.launcher.inTurn = true
*.job[*].ranks = ${nodes}
*.job[*].bytes = int(index < 9 ? 32 * 8^index : 8192 * 8^(index - 9)) * 1B
*.host[*].**.scalar-recording = false
# On one switch, a packet of 1 MiB can stand for a train of 256, and the largest sizes take seconds, not minutes.
*.subnet.mtu = 1MiB
*.switch[*].portBuffer = 32MiB
