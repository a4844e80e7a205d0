package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A script with fixed keys, whose first argument names one of its operations. */
record OperationScript(Transport transport, Script script, List<String> keys) {
    CompletableFuture<List<Object>> run(Object... operationAndArguments) {
        List<byte[]> args = Arrays.stream(operationAndArguments)
                .map(argument -> argument.toString().getBytes(UTF_8))
                .toList();
        return transport.evalPatiently(script, keys, args);
    }

    static String text(Object reply) {
        return new String((byte[]) reply, UTF_8);
    }
}
