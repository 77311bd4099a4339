"""The gRPC interface. Only `serve_grpc` imports its modules, so the extra stays optional."""
