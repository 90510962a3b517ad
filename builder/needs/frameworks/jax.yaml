# The lowest versions for the plugins that state none, from the cuda12 extra of jax itself.
"0.4.22": {cuda: "12.2", cudnn: "8.9"}
"0.4.23": {cuda: "12.2", cudnn: "8.9"}
"0.4.24": {cuda: "12.2", cudnn: "8.9"}
"0.4.25": {cuda: "12.3", cudnn: "8.9"}
"0.4.26": {cuda: "12.1", cudnn: "8.9"}
"0.4.27": {cuda: "12.1", cudnn: "8.9"}
"0.4.28": {cuda: "12.1", cudnn: "8.9"}
"0.4.29": {cuda: "12.1", cudnn: "9.0"}
