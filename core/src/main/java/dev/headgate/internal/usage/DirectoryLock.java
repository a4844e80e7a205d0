package dev.headgate.internal.usage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes one limiter the only one that keeps usage in a directory. The system frees it when the process dies. */
final class DirectoryLock {
    /** Closing any channel to a file frees all of the process's locks on it, so a second one must not be opened. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private DirectoryLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static DirectoryLock take(Path directory) throws IOException {
        Files.createDirectories(Files.exists(directory) ? directory.toRealPath() : directory);
        Path file = directory.toRealPath().resolve("usage.lock");
        if (HELD.add(file)) {
            FileChannel channel = null;
            boolean locked = false;
            try {
                channel = FileChannel.open(file, CREATE, WRITE);
                locked = channel.tryLock() != null;
                if (locked) {
                    return new DirectoryLock(file, channel);
                }
            } catch (OverlappingFileLockException e) {
                // Another application in this process has it.
            } finally {
                if (!locked) {
                    HELD.remove(file);
                    if (channel != null) {
                        channel.close();
                    }
                }
            }
        }
        throw new IOException(
                "another running limiter keeps its usage there; give each its own, or share limits through Redis");
    }

    void release() throws IOException {
        try {
            channel.close();
        } finally {
            HELD.remove(file);
        }
    }
}
