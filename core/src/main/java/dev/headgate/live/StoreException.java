package dev.headgate.live;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Redis or the disk has failed. A change that ends in this may still have been stored. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final long LONGEST_WAIT_SECONDS = 5;

    StoreException(String message) {
        super(message);
    }

    StoreException(String what, Throwable cause) {
        super(what + ": " + rootOf(cause), cause);
    }

    /** Waits for a store's answer, for five seconds at most. */
    public static <T> T await(CompletionStage<T> answer) {
        CompletableFuture<T> future = answer.toCompletableFuture();
        try {
            return future.get(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("The wait for Redis was interrupted");
        } catch (TimeoutException e) {
            throw new StoreException("Redis did not answer in " + LONGEST_WAIT_SECONDS + " s");
        } catch (ExecutionException e) {
            throw of(e);
        }
    }

    /** Takes the exception with which a stage wraps a store's failure. */
    static StoreException of(Throwable wrapper) {
        return wrapper.getCause() instanceof StoreException own ? own : new StoreException("Redis failed", wrapper);
    }

    private static String rootOf(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        // Redisson goes on to quote the whole command, script and arguments included.
        return root.toString().split("\\. channel: | Command: |\\n", 2)[0];
    }
}
