package dev.headgate.redis;

import dev.headgate.internal.share.Marks;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The fleet's marks of thresholds, each a key of its own that expires. */
record RedisMarks(Transport transport, KeyNames names) implements Marks {
    private static final Script TAKE = Script.load("marks.lua");

    @Override
    public CompletableFuture<List<Long>> take(List<ThresholdMark> marks) {
        List<Object> arguments = new ArrayList<>(List.of(GRACE_MILLIS));
        marks.forEach(mark -> arguments.addAll(List.of(mark.token(), mark.withinMillis(), mark.endMillis())));
        List<String> keys = marks.stream().map(mark -> names.mark(mark.name())).toList();
        return new OperationScript(transport, TAKE, keys)
                .run(arguments.toArray())
                .thenApply(answers -> answers.stream().map(Long.class::cast).toList());
    }
}
