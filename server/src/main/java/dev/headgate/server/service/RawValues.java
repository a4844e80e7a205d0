package dev.headgate.server.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads Envoy's calls. Envoy copies a header's bytes into a field that protobuf requires to be UTF-8, and lets a request
 * through if its call fails. So a value in any other encoding is read as Latin-1, as it is in a forward-auth check.
 */
final class RawValues implements MethodDescriptor.Marshaller<RateLimitRequest> {
    private static final int[] WAY_TO_A_VALUE = {
        RateLimitRequest.DESCRIPTORS_FIELD_NUMBER,
        RateLimitDescriptor.ENTRIES_FIELD_NUMBER,
        RateLimitDescriptor.Entry.VALUE_FIELD_NUMBER
    };

    @Override
    public InputStream stream(RateLimitRequest request) {
        return request.toByteString().newInput();
    }

    @Override
    public RateLimitRequest parse(InputStream stream) {
        try {
            ByteString message = ByteString.readFrom(stream);
            try {
                return RateLimitRequest.parseFrom(message);
            } catch (InvalidProtocolBufferException notUtf8) {
                return RateLimitRequest.parseFrom(recode(message, 0));
            }
        } catch (IOException e) {
            throw Status.INVALID_ARGUMENT.withCause(e).asRuntimeException();
        }
    }

    private static ByteString recode(ByteString bytes, int depth) throws InvalidProtocolBufferException {
        if (depth == WAY_TO_A_VALUE.length) {
            return bytes.isValidUtf8() ? bytes : ByteString.copyFromUtf8(bytes.toString(ISO_8859_1));
        }
        int number = WAY_TO_A_VALUE[depth];
        UnknownFieldSet fields = UnknownFieldSet.parseFrom(bytes);
        UnknownFieldSet.Field.Builder recoded = UnknownFieldSet.Field.newBuilder();
        for (ByteString inner : fields.getField(number).getLengthDelimitedList()) {
            recoded.addLengthDelimited(recode(inner, depth + 1));
        }
        return fields.toBuilder().addField(number, recoded.build()).build().toByteString();
    }
}
