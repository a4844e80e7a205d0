package dev.headgate.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.http.Visit;
import dev.headgate.internal.http.BodyFields;
import dev.headgate.internal.http.FormFields;
import dev.headgate.internal.http.HeldBody;
import dev.headgate.internal.http.RequestVisit;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request whose body a rule may read ahead of the handler. Until one does, it passes every call on. */
final class RereadRequest extends HttpServletRequestWrapper {
    /** What Tomcat allows. The container's own bound cannot be asked for. */
    private static final int MOST_FORM_BYTES = 2 << 20;

    private static final int MOST_FIELDS = 10_000;

    private final ServletResponse response;
    private final RequestVisit visit;
    private final String query;
    private boolean opened;
    private @Nullable HeldBody held;
    private @Nullable RereadStream stream;
    private @Nullable BufferedReader reader;
    private @Nullable String encoding;
    private @Nullable Map<String, List<String>> form;

    private RereadRequest(HttpServletRequest request, ServletResponse response, RequestVisit visit) {
        super(request);
        this.response = response;
        this.visit = visit;
        this.query = Objects.requireNonNullElse(request.getQueryString(), "");
        request.setAttribute(HeldBody.ATTRIBUTE, (Supplier<?>) this::body);
    }

    /** Returns the request itself, unless a rule could ask for its body. */
    static HttpServletRequest of(HttpServletRequest request, ServletResponse response, Visit visit) {
        return visit instanceof RequestVisit own && own.mayReadBody() && BodyFields.mayHave(request.getContentType())
                ? new RereadRequest(request, response, own)
                : request;
    }

    private byte @Nullable [] body() {
        if (!opened && getContentLengthLong() <= HeldBody.MOST_BYTES) {
            opened = true;
            try {
                ServletInputStream source = super.getInputStream();
                held = HeldBody.read(source);
                stream = new RereadStream(held, source, this);
            } catch (IOException | IllegalStateException takenByAnEarlierFilter) {
                return null;
            }
        }
        return held == null ? null : held.whole();
    }

    /** A filter may read the body before the rules that need it are decided. */
    private @Nullable RereadStream open() {
        if (!opened && visit.readsBody()) {
            body();
        }
        opened = true;
        return stream;
    }

    @Override
    public ServletInputStream getInputStream() throws IOException {
        RereadStream again = open();
        return again != null ? again : super.getInputStream();
    }

    @Override
    @SuppressWarnings("JdkObsolete") // an unknown charset must throw UnsupportedEncodingException
    public BufferedReader getReader() throws IOException {
        RereadStream again = open();
        if (again == null) {
            return super.getReader();
        }
        if (reader == null) {
            String charset = Objects.requireNonNullElse(getCharacterEncoding(), ISO_8859_1.name());
            reader = new BufferedReader(new InputStreamReader(again, charset));
        }
        return reader;
    }

    /** A container may ignore this once its stream is open. */
    @Override
    public void setCharacterEncoding(@Nullable String name) throws UnsupportedEncodingException {
        super.setCharacterEncoding(name);
        encoding = held == null ? null : name;
    }

    @Override
    public @Nullable String getCharacterEncoding() {
        return encoding != null ? encoding : super.getCharacterEncoding();
    }

    /** The context would otherwise give out the container's request, whose body is spent. */
    @Override
    public AsyncContext startAsync() {
        return held == null ? super.startAsync() : startAsync(this, response);
    }

    @Override
    public @Nullable String getParameter(String name) {
        String[] values = getParameterValues(name);
        return values == null || values.length == 0 ? null : values[0];
    }

    @Override
    public Enumeration<String> getParameterNames() {
        return Collections.enumeration(getParameterMap().keySet());
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        if (form().isEmpty()) {
            return super.getParameterMap();
        }
        Map<String, String[]> all = new LinkedHashMap<>(super.getParameterMap());
        form().keySet().forEach(name -> all.put(name, getParameterValues(name)));
        return Collections.unmodifiableMap(all);
    }

    /** Asks the container each time, since a forward adds to its parameters. */
    @Override
    public String @Nullable [] getParameterValues(String name) {
        String[] known = super.getParameterValues(name);
        List<String> sent = form().get(name);
        if (sent == null || known == null) {
            return sent == null ? known : sent.toArray(String[]::new);
        }
        // A wrapper further down may keep the body too, and then has the form's values already.
        int inQuery = fields(query.getBytes(UTF_8), UTF_8)
                .getOrDefault(name, List.of())
                .size();
        return known.length >= inQuery + sent.size() && List.of(known).containsAll(sent)
                ? known
                : Stream.concat(Stream.of(known), sent.stream()).toArray(String[]::new);
    }

    /** What the container would have parsed. Only Jetty does that for PUT, and only its default is UTF-8. */
    private Map<String, List<String>> form() {
        if (form == null && held != null) {
            boolean jetty = getServletContext().getServerInfo().startsWith("jetty");
            boolean parsed = getMethod().equals("POST") || (jetty && getMethod().equals("PUT"));
            form = Map.of(); // stands if the form is refused, as in a container
            form = parsed && BodyFields.isForm(getContentType())
                    ? fields(rest(held), charset(jetty ? UTF_8 : ISO_8859_1))
                    : Map.of();
        }
        return form == null ? Map.of() : form;
    }

    private Charset charset(Charset usual) {
        try {
            return Charset.forName(Objects.requireNonNullElse(getCharacterEncoding(), usual.name()));
        } catch (IllegalArgumentException unknown) {
            return usual;
        }
    }

    private static byte[] rest(HeldBody body) {
        try {
            byte[] whole = body.whole();
            byte[] bytes = whole != null ? whole : body.readNBytes(MOST_FORM_BYTES + 1);
            if (bytes.length > MOST_FORM_BYTES) {
                throw new IllegalStateException("The form is larger than " + MOST_FORM_BYTES + " bytes");
            }
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, List<String>> fields(byte[] bytes, Charset charset) {
        Map<String, List<String>> fields = new LinkedHashMap<>();
        int[] count = {0};
        FormFields.read(bytes, (name, value) -> {
            if (++count[0] > MOST_FIELDS) {
                throw new IllegalStateException("The form has more than " + MOST_FIELDS + " fields");
            }
            fields.computeIfAbsent(new String(name, charset), any -> new ArrayList<>())
                    .add(new String(value, charset));
        });
        return fields;
    }
}
