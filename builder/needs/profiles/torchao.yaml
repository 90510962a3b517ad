# Most of it is Python and Triton. It goes on without any compiled part that does not load.
distributions: [torchao]
optional: ["*"]
