const PAYMENT_TOOL = 'modify_pending_order_payment';
const ITEMS_TOOL = 'modify_pending_order_items';
const LOCKING_TOOLS = ['cancel_pending_order', ITEMS_TOOL];
const WRITE_TOOLS = [...ORDER_TOOLS, ...USER_TOOLS].filter((name) => !name.startsWith('get_'));

function violation(id, text) {
  return [{ id, text }];
}

function money(amount) {
  return '$' + amount.toFixed(2);
}

// Returns what has been paid for the order net of refunds, or undefined when unknown.
function orderTotal(order) {
  const history = objectsIn(order?.payment_history);
  return history.length > 0 ? sumMoney(history.map((entry) => -signedAmount(entry))) : undefined;
}

function originalMethodId(order) {
  return asText(orderPayments(order)[0]?.payment_method_id);
}

// Returns what a call that has not run yet would charge at once, or 0 when that is nothing or unknown.
function chargeOf(results, call) {
  const args = asObject(call.args);
  const order = currentOrder(results, args.order_id);
  if (call.name === PAYMENT_TOOL) return orderTotal(order) ?? 0;
  if (call.name !== ITEMS_TOOL) return 0;
  return Math.max(0, priceDifference(itemSwaps(results, order, args.item_ids, args.new_item_ids)) ?? 0);
}

// Returns the gift card's balance less earlier charges in this message for other orders, or undefined when unknown.
function availableBalance({ results, pending, user, orderId, methodId }) {
  const charges = pending
    .filter((call) => call.isEarlier && asText(asObject(call.args).payment_method_id) === methodId)
    .filter((call) => asText(asObject(call.args).order_id) !== orderId)
    .map((call) => -chargeOf(results, call));
  return sumMoney([giftCardBalance(user, methodId), ...charges]);
}

// Once something has been changed for an identified user, the conversation belongs to that user alone.
function servedUserIds(results) {
  const identified = identifiedUserIds(results);
  const served = results
    .filter((result) => isSuccessOf(result, WRITE_TOOLS))
    .map((result) => asText(result.json?.user_id))
    .find((id) => identified.includes(id));
  return served ? [served] : identified;
}

function checkUser({ results, orderId, ownerId }) {
  const userIds = servedUserIds(results);
  if (userIds.length === 0) {
    return violation(
      'user_not_identified',
      'The user has not been identified. Use find_user_id_by_email or find_user_id_by_name_zip first.',
    );
  }
  if (!ownerId || userIds.includes(ownerId)) return [];
  return violation(
    'other_users_order',
    `This conversation serves ${userIds[0]}, but order ${orderId} belongs to a different user.`,
  );
}

function checkStatus({ pending, order, orderId }) {
  if (!order) {
    return violation(
      'order_not_checked',
      `No result shows order ${orderId}. Check its id (with the leading #) and status with get_order_details first.`,
    );
  }
  const status = asText(order.status);
  if (status !== '' && status !== 'pending') {
    return violation('order_not_pending', `Order ${orderId} must have the status 'pending', but it is '${status}'.`);
  }
  const lockingTool = earlierPendingToolsOnOrder(pending, orderId).find((name) => LOCKING_TOOLS.includes(name));
  if (!lockingTool) return [];
  return violation(
    'order_not_pending',
    `Order ${orderId} must still be 'pending', but ${lockingTool} earlier in this message ends that status.`,
  );
}

function checkOnce({ results, pending, orderId }) {
  const isDone = latestRecordIndex(results, [PAYMENT_TOOL], 'order_id', orderId) >= 0;
  if (!isDone && !earlierPendingToolsOnOrder(pending, orderId).includes(PAYMENT_TOOL)) return [];
  return violation(
    'payment_already_changed',
    `Only one payment change is allowed for order ${orderId}, and an earlier call already makes one.`,
  );
}

function checkMethod({ order, user, orderId, methodId }) {
  if (methodId === originalMethodId(order)) {
    return violation(
      'same_payment_method',
      `A different payment method is required, but ${methodId} is the one that first paid for order ${orderId}.`,
    );
  }
  if (!isObject(user?.payment_methods) || findPaymentMethod(user, methodId)) return [];
  const held = Object.keys(user.payment_methods).join(', ') || 'none';
  return violation(
    'unknown_payment_method',
    `The new method must be in the order owner's profile (it holds: ${held}), but ${methodId} is not.`,
  );
}

function checkGiftCard(context) {
  const { order, user, orderId, methodId } = context;
  if (methodId === originalMethodId(order)) return [];
  if (!user && methodId.startsWith('gift_card')) {
    return violation(
      'gift_card_not_checked',
      `No result shows the balance of ${methodId}. Call get_user_details to see whether it covers the order.`,
    );
  }
  const balance = availableBalance(context);
  const total = orderTotal(order);
  const shortfall = sumMoney([total, -balance]);
  if (shortfall === undefined || shortfall <= CENT) return [];
  return violation(
    'gift_card_insufficient',
    `Order ${orderId} needs ${money(total)}, but ${methodId} has only ${money(balance)} left for it.`,
  );
}

function describeMethod(user, methodId) {
  const method = findPaymentMethod(user, methodId);
  const lastFour = asText(method?.last_four);
  const details = [asText(method?.source), asText(method?.brand), lastFour && `ending in ${lastFour}`].filter(Boolean);
  return details.length > 0 ? `${methodId} (${details.join(', ')})` : methodId;
}

function describeChange({ results, order, user, methodId }) {
  const originalId = originalMethodId(order);
  const total = orderTotal(order);
  const facts = [];
  if (originalId !== '') {
    facts.push(`The payment moves from ${describeMethod(user, originalId)} to ${describeMethod(user, methodId)}.`);
  }
  if (total !== undefined) facts.push(`The new method is charged ${money(total)}, and the old one gets that back.`);
  if (identifiedUserIds(results).length > 1) facts.push('More than one user was looked up in this conversation.');
  return facts;
}

function derive(args, { results, pending }) {
  const orderId = asText(asObject(args).order_id);
  const methodId = asText(asObject(args).payment_method_id);
  if (orderId === '' || methodId === '') {
    const field = orderId === '' ? 'order_id' : 'payment_method_id';
    const text = `${field} must be a single id, but it is missing, empty or of the wrong type.`;
    return { facts: [], violations: violation('invalid_arguments', text) };
  }
  const order = currentOrder(results, orderId);
  const ownerId = orderOwnerId(results, orderId);
  const user = currentUser(results, ownerId ?? servedUserIds(results)[0]);
  const context = { results, pending, orderId, methodId, order, ownerId, user };
  const checks = [checkUser, checkStatus, checkOnce, checkMethod, checkGiftCard];
  return { facts: describeChange(context), violations: checks.flatMap((check) => check(context)) };
}
