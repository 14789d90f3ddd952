package cli

// RootCommand lets a test walk the tree.
var RootCommand = rootCommand
