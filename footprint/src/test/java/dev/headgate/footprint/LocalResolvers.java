package dev.headgate.footprint;

import dev.headgate.redis.lib.netty.resolver.AddressResolverGroup;
import dev.headgate.redis.lib.netty.resolver.dns.DnsServerAddressStreamProvider;
import dev.headgate.redis.lib.netty.resolver.dns.DnsServerAddresses;
import dev.headgate.redis.lib.redisson.connection.SequentialDnsAddressResolverFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** The bundled Redisson's default resolver, which asks a {@link NameServer} in place of the machine's. */
public final class LocalResolvers extends SequentialDnsAddressResolverFactory {
    static volatile int port;

    @Override
    @SuppressWarnings({"rawtypes", "unchecked"})
    public AddressResolverGroup create(Class datagrams, Class sockets, DnsServerAddressStreamProvider machines) {
        var server =
                DnsServerAddresses.sequential(List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), port)));
        return super.create(datagrams, sockets, name -> server.stream());
    }
}
