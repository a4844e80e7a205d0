package dev.headgate.internal.share;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Remembers which thresholds have been told, so that only the first to see one tells of it. */
public interface Marks {
    /** How long a mark outlasts its period, for those who saw the threshold in time and ask late. */
    long GRACE_MILLIS = 60_000;

    /** The answer for a mark that was free. */
    long TAKEN = 0;

    /** The answer for a mark that there is no room for. */
    long NO_ROOM = -1;

    /**
     * One threshold of one key. It is free unless an earlier mark of that name ends after {@code withinMillis}. Times count
     * from now, so that no node's clock matters.
     *
     * @param name the threshold with its rule and key
     * @param token the same in each attempt, so that one whose answer was lost can be repeated
     * @param withinMillis a time in the period, which may be past
     * @param endMillis the period's end
     */
    record ThresholdMark(String name, String token, long withinMillis, long endMillis) {}

    /** Answers each mark with {@link #TAKEN}, {@link #NO_ROOM}, or the milliseconds until the one in its way ends. */
    CompletableFuture<List<Long>> take(List<ThresholdMark> marks);
}
