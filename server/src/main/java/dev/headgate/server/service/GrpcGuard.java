package dev.headgate.server.service;

import dev.headgate.internal.syntax.Address;
import dev.headgate.internal.syntax.RangeMap;
import inet.ipaddr.IPAddressNetwork.IPAddressGenerator;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts the {@link CallerCheck} in front of a gRPC service. */
final class GrpcGuard implements ServerInterceptor {
    private final CallerCheck callers;
    private final GrpcRefusals refusals;
    private final Set<String> ownAddresses;
    private final RangeMap<String> envoys;
    private final boolean open;

    GrpcGuard(CallerCheck callers, GrpcAccess access, GrpcRefusals refusals) throws SocketException {
        this.envoys = RangeMap.of(access.ranges());
        this.open = access.knowsCallersByCertificate();
        this.callers = callers;
        this.refusals = refusals;
        IPAddressGenerator addresses = new IPAddressGenerator();
        ownAddresses = NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .map(address -> addresses.from(address.getAddress()).toCanonicalString())
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public <I, O> ServerCall.Listener<I> interceptCall(
            ServerCall<I, O> call, Metadata headers, ServerCallHandler<I, O> next) {
        try {
            if (!open) {
                callers.check(peer(call), name -> header(headers, name));
            }
        } catch (Refused refused) {
            call.close(refusals.report(refused), new Metadata());
            return new ServerCall.Listener<>() {};
        }
        return next.startCall(call, headers);
    }

    /** An Envoy that is listed is as good as one on this machine. */
    private @Nullable SocketAddress peer(ServerCall<?, ?> call) {
        SocketAddress peer = call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR);
        return peer instanceof InetSocketAddress inet
                        && isListed(inet.getAddress().getHostAddress())
                ? new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)
                : peer;
    }

    private boolean isListed(String address) {
        return !envoys.isEmpty() && envoys.contains(Address.parse(address));
    }

    /** Envoy names its own machine in X-Forwarded-For on the calls that it makes itself. That is no stranger. */
    private @Nullable String header(Metadata headers, String name) {
        Iterable<String> lines = headers.getAll(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER));
        if (lines != null) {
            for (String line : lines) {
                if (!name.equals(CallerCheck.FORWARDED_FOR) || !(ownAddresses.contains(line) || isListed(line))) {
                    return line;
                }
            }
        }
        return null;
    }
}
