package dev.headgate.internal.http;

import dev.headgate.http.RawRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

public final class FakeRequest implements RawRequest {
    private final String method;
    private final String[] target;
    private final Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private String peer = "192.0.2.1";
    String user;
    byte[] body;
    int bodyReads;
    Set<String> roles = Set.of();

    FakeRequest(String method, String target) {
        this.method = method;
        this.target = target.split("\\?", 2);
    }

    public static FakeRequest get(String target) {
        return new FakeRequest("GET", target);
    }

    FakeRequest with(String header, String value) {
        headers.computeIfAbsent(header, name -> new ArrayList<>()).add(value);
        return this;
    }

    public FakeRequest from(String address) {
        peer = address;
        return this;
    }

    @Override
    public byte[] body() {
        bodyReads++;
        return body;
    }

    @Override
    public String method() {
        return method;
    }

    @Override
    public String path() {
        return RequestPaths.normalise(target[0]);
    }

    @Override
    public String queryString() {
        return target.length > 1 ? target[1] : null;
    }

    @Override
    public String header(String name) {
        return headers(name).stream().findFirst().orElse(null);
    }

    @Override
    public List<String> headers(String name) {
        return headers.getOrDefault(name, List.of());
    }

    @Override
    public String peer() {
        return peer;
    }

    @Override
    public String principal() {
        return user;
    }

    @Override
    public boolean hasRole(String role) {
        return roles.contains(role);
    }
}
