package dev.headgate.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;

/** An HTTP client for loopback that sends exactly what it is given. */
public final class Wire {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The status is 0 if nothing listens. */
    public record Answer(int status, Map<String, String> headers, String body) {
        public JsonNode json() {
            return Wire.json(body);
        }
    }

    private Wire() {}

    public static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(text, e);
        }
    }

    public static Answer get(int port, String target, String... headers) {
        return send(port, "GET " + target, "", headers);
    }

    /** Sends JSON that is written with single quotes. */
    public static Answer post(int port, String target, String json, String... headers) {
        return send(port, "POST " + target, json.replace('\'', '"'), headers);
    }

    public static Answer send(int port, String methodAndTarget, String body, String... headers) {
        return sendFrom(null, port, methodAndTarget, body, headers);
    }

    /** Sends from another of loopback's addresses, as a client that is no proxy. */
    public static Answer sendFrom(String source, int port, String methodAndTarget, String body, String... headers) {
        StringBuilder request = new StringBuilder(methodAndTarget + " HTTP/1.0\r\nHost: 127.0.0.1\r\n");
        for (String header : headers) {
            request.append(header).append("\r\n");
        }
        return raw(source, port, request + "Content-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body);
    }

    public static Answer raw(int port, String request) {
        return raw(null, port, request);
    }

    private static Answer raw(String source, int port, String request) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port, InetAddress.getByName(source), 0)) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream().write(request.getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            parts[0].lines().skip(1).map(line -> line.split(": ?", 2)).forEach(pair -> headers.put(pair[0], pair[1]));
            return new Answer(Integer.parseInt(parts[0].substring(9, 12)), headers, parts[1]);
        } catch (java.net.ConnectException e) {
            return new Answer(0, Map.of(), "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
