package dev.headgate.jaxrs;

import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Finishes a visit at the first sure sign that its response is over. No one sign always comes: response filters may
 * be skipped, and Jersey never completes a suspended request whose client has hung up.
 */
final class Ending {
    static final String PROPERTY = "dev.headgate.jaxrs.Ending";

    private final Visit visit;
    private final boolean hostReportsEnd;
    private volatile int status = 500;

    Ending(Visit visit, boolean hostReportsEnd) {
        this.visit = visit;
        this.hostReportsEnd = hostReportsEnd;
    }

    void watch(ContainerResponseContext response, boolean head) {
        status = response.getStatus();
        if (response.hasEntity() && !head) {
            response.setEntityStream(new WatchedBody(response.getEntityStream()));
        } else if (!MediaType.SERVER_SENT_EVENTS_TYPE.isCompatible(response.getMediaType())) {
            end();
        }
    }

    /** An event stream outlives the writing of its entity, so the host's word is better if it will come. */
    void written() {
        if (!hostReportsEnd) {
            end();
        }
    }

    void end() {
        visit.finish(status);
    }

    private final class WatchedBody extends OutputStream {
        private final OutputStream out;

        WatchedBody(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int octet) throws IOException {
            out.write(octet);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        /** Jersey flushes before it closes, and does not close if that fails. */
        @Override
        public void flush() throws IOException {
            try {
                out.flush();
            } catch (IOException e) {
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
