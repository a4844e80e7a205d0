package dev.headgate.jaxrs;

import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Finishes a visit at the first sure sign that its response is over. No one sign always comes: response filters may
 * be skipped, and Jersey never completes a suspended request whose client has hung up.
 */
final class Ending {
    static final String PROPERTY = "dev.headgate.jaxrs.Ending";

    private final Visit visit;
    private final boolean hostReportsEnd;
    private volatile int status = 500;
    private volatile boolean closesStream;
    private volatile @Nullable String location;

    Ending(Visit visit, boolean hostReportsEnd) {
        this.visit = visit;
        this.hostReportsEnd = hostReportsEnd;
    }

    void watch(ContainerResponseContext response, boolean head) {
        location = response.getHeaderString("Location");
        status = response.getStatus();
        boolean events = MediaType.SERVER_SENT_EVENTS_TYPE.isCompatible(response.getMediaType());
        if (response.hasEntity() && !head) {
            closesStream = events;
            response.setEntityStream(new WatchedBody(response.getEntityStream()));
        } else if (!events) {
            end();
        }
    }

    /** An event stream outlives the writing of its entity, so the host's word or its closing is better. */
    void written() {
        if (!hostReportsEnd && !closesStream) {
            end();
        }
    }

    void end() {
        visit.finish(status, location);
    }

    private final class WatchedBody extends OutputStream {
        private final OutputStream out;

        WatchedBody(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int octet) throws IOException {
            write(new byte[] {(byte) octet}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                out.write(bytes, offset, length);
            } catch (IOException | RuntimeException e) {
                end();
                throw e;
            }
        }

        /** Jersey flushes before it closes, and does not close if that fails. Helidon's failures are unchecked. */
        @Override
        public void flush() throws IOException {
            try {
                out.flush();
            } catch (IOException | RuntimeException e) {
                end();
                throw e;
            }
        }

        @Override
        public void close() throws IOException {
            end();
            out.close();
        }
    }
}
