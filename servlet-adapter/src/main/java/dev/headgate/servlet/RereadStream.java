package dev.headgate.servlet;

import dev.headgate.internal.http.HeldBody;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The body from its first byte, after a rule has read ahead. It tells a listener of what the container no longer has. */
final class RereadStream extends ServletInputStream {
    private final HeldBody body;
    private final ServletInputStream source;
    private final ServletRequest request;
    private final AtomicBoolean endTold = new AtomicBoolean();
    private volatile @Nullable ReadListener listener;
    private volatile boolean sourceEnded;

    /** Whether the listener has returned with bytes unread, so that it must hear of the end later. */
    private volatile boolean paused;

    RereadStream(HeldBody body, ServletInputStream source, ServletRequest request) {
        this.body = body;
        this.source = source;
        this.request = request;
        this.sourceEnded = !body.goesOn();
    }

    @Override
    public int read() throws IOException {
        return isAtEnd() ? -1 : body.read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return isAtEnd() ? -1 : body.read(bytes, offset, length);
    }

    @Override
    public int available() throws IOException {
        return body.available();
    }

    @Override
    public boolean isFinished() {
        return isAtEnd() || (!body.hasUnread() && source.isFinished());
    }

    @Override
    public boolean isReady() {
        return isAtEnd() ? listener == null : body.hasUnread() || source.isReady();
    }

    @Override
    public void setReadListener(ReadListener given) {
        if (listener != null || !request.isAsyncStarted()) {
            throw new IllegalStateException("A request takes one ReadListener, once it is asynchronous");
        }
        listener = given;
        if (sourceEnded) {
            request.getAsyncContext().start(() -> drain(given));
            return;
        }
        source.setReadListener(new ReadListener() {
            @Override
            public void onDataAvailable() throws IOException {
                given.onDataAvailable();
            }

            @Override
            public void onAllDataRead() {
                sourceEnded = true;
                drain(given);
            }

            @Override
            public void onError(Throwable failure) {
                given.onError(failure);
            }
        });
    }

    private boolean isAtEnd() {
        boolean atEnd = sourceEnded && !body.hasUnread();
        ReadListener waiting = listener;
        if (atEnd && paused && waiting != null && !endTold.get()) {
            paused = false;
            request.getAsyncContext().start(() -> drain(waiting));
        }
        return atEnd;
    }

    private void drain(ReadListener reader) {
        try {
            if (body.hasUnread()) {
                reader.onDataAvailable();
            }
            paused = true;
            if (!body.hasUnread() && !endTold.getAndSet(true)) {
                paused = false;
                reader.onAllDataRead();
            }
        } catch (IOException | RuntimeException e) {
            reader.onError(e);
        }
    }
}
