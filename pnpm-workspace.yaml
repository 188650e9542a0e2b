# For `pi install` with `npmCommand: ["pnpm"]`. pnpm does not read `workspaces` in package.json, and by default looks
# for a workspace package in the registry unless its range says `workspace:`, which npm does not accept.
packages:
  - libs/*
  - apps/*
  - tools/*
linkWorkspacePackages: true
