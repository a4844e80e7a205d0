package dev.headgate.live;

/** Redis or the disk has failed. A change that ends in this may still have been stored. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StoreException(String message) {
        super(message);
    }

    public StoreException(String what, Throwable cause) {
        super(what + ": " + rootOf(cause), cause);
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
