package dev.headgate.benchmarks.gateway;

import dev.headgate.testbed.Scratch;
import java.util.List;

/** Runs the parts that are named, or all three. */
public final class GatewayBench {
    private GatewayBench() {}

    public static void main(String[] arguments) throws Exception {
        for (String part : arguments.length == 0 ? List.of("check", "grpc", "replay") : List.of(arguments)) {
            try (Scratch scratch = new Scratch()) {
                switch (part) {
                    case "check" -> CheckBench.run(scratch);
                    case "grpc" -> GrpcBench.run(scratch);
                    case "replay" -> ReplayBench.run(scratch);
                    default -> throw new IllegalArgumentException("No such part: " + part);
                }
            }
        }
    }
}
