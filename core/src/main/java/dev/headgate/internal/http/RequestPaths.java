package dev.headgate.internal.http;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Reads paths as a servlet container does, for adapters that get the request target as it was sent. */
public final class RequestPaths {
    private RequestPaths() {}

    /** Drops the query and path parameters ({@code ;a=b}), decodes, and resolves empty and dot segments. */
    public static String normalise(String target) {
        String path = target.substring(0, ClientRequest.indexOf('?', target, 0, target.length()));
        if (path.startsWith("/") && isPlain(path)) {
            return path;
        }
        Deque<String> segments = new ArrayDeque<>();
        for (String sent : path.split("/", -1)) {
            String bare = sent.substring(0, ClientRequest.indexOf(';', sent, 0, sent.length()));
            for (String segment : ClientRequest.decode(bare.replace("+", "%2B")).split("/", -1)) {
                if (segment.equals("..")) {
                    segments.pollLast();
                } else if (!segment.isEmpty() && !segment.equals(".")) {
                    segments.addLast(segment);
                }
            }
        }
        return "/" + String.join("/", segments);
    }

    /** The path of a servlet request, from the two parts that the container has already decoded. */
    public static String join(String servletPath, @Nullable String pathInfo) {
        return pathInfo == null ? servletPath : servletPath.concat(pathInfo);
    }

    /** Drops empty segments, since frameworks serve a path with them as one without. */
    static String compact(String path) {
        boolean plain = !path.endsWith("/") && !path.contains("//");
        return plain ? path : path.replaceAll("/+", "/").replaceFirst("(?<=.)/$", "");
    }

    private static boolean isPlain(String path) {
        return path.indexOf('%') < 0 && path.indexOf(';') < 0 && !path.contains("/.") && !path.contains("//");
    }
}
